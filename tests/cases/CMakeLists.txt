spindrift_python_test(cases test_cases.py)
spindrift_python_test(icofoam test_icofoam.py)

spindrift_python_test(cases test_cases.py)
spindrift_python_test(icofoam test_icofoam.py)
spindrift_python_test(turbulent-duct test_turbulent_duct.py)
set_tests_properties(turbulent-duct PROPERTIES RUN_SERIAL ON)

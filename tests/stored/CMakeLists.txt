spindrift_python_test(stored test_stored.py)

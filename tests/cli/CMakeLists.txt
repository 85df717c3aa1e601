spindrift_python_test(cli test_commands.py)

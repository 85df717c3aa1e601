spindrift_test(schedule SOURCES schedule_test.cpp LINK spindrift::run)
spindrift_python_test(run test_run.py)
spindrift_python_test(steady test_steady.py)

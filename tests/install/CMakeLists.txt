spindrift_python_test(manual test_manual.py)
spindrift_python_test(install test_install.py)
set_property(TEST install APPEND PROPERTY ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
set_tests_properties(install PROPERTIES RUN_SERIAL ON)

# The test builds it from outside. This has it checked like any other source.
add_library(spindrift_example OBJECT EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/examples/canopy/canopy.cpp")
spindrift_device_target(spindrift_example)
target_link_libraries(spindrift_example PRIVATE spindrift::cli spindrift::physics)

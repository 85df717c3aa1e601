if(NOT EXISTS "${PROJECT_SOURCE_DIR}/src/run/CMakeLists.txt")
  return()
endif()

spindrift_python_test(cli test_commands.py)

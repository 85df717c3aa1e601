add_library(spindrift_test_support STATIC main.cpp)
target_include_directories(spindrift_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(spindrift_test_support PUBLIC Catch2::Catch2 spindrift::core)

spindrift_test(expression
  SOURCES derivative_test.cpp expression_test.cpp table_test.cpp
  LINK spindrift::settings)

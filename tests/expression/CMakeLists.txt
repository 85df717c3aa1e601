spindrift_test(expression SOURCES expression_test.cpp table_test.cpp LINK spindrift::expression)

spindrift_test(expression SOURCES expression_test.cpp LINK spindrift::expression)

spindrift_layer(settings PUBLIC spindrift::expression)

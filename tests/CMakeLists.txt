spindrift_add_subdirectories(*)

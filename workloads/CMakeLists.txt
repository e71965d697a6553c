add_subdirectory(catalog)

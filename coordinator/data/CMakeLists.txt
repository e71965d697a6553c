boardbench_library(data
  SOURCES cell.cc cell_error.cc decimal_mark.cc layout.cc rows.cc sample.cc
          table.cc target.cc text_encoding.cc
  PUBLIC common catalog)

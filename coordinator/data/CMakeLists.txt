boardbench_library(data BATCHED
  SOURCES cell.cc cell_error.cc decimal_mark.cc layout.cc preamble.cc rows.cc
          sample.cc table.cc target.cc text_encoding.cc
  PUBLIC common catalog)

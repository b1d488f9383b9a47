# Included by the lint preset: gives clang-tidy each folder of the library as one file, since most of
# its time goes on the headers. So the private names within a folder must differ.
function(fsm_group_by_folder)
  foreach(source IN LISTS library_sources)
    get_filename_component(folder ${source} DIRECTORY)
    # The analyzer looks into the files that one includes only if its name has this word.
    string(REPLACE / _ group UnifiedSource/${folder})
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS)
  endforeach()
endfunction()
cmake_language(DEFER CALL fsm_group_by_folder)

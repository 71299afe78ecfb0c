# model/   the kinds of finding, and the log that carries them
# heap/    preloaded into the program: knows the blocks of the host's heap
# layer/   in the program: makes the checks, and writes a log
# report/  in `heddle check`: merges the logs, and writes the report
heddle_add_folders(${CMAKE_CURRENT_SOURCE_DIR})

# model/    what is recorded, and what a GPU would pay for an access
# predict/  the model of a GPU's time
# layer/    in the program: writes a trace buffer
# trace/    in `heddle prof`: reads trace buffers, and reads and writes trace files
# report/   tables and remarks
# page/     the HTML page
# command/  options, the program's run, and the files of a report
heddle_add_folders(${CMAKE_CURRENT_SOURCE_DIR})

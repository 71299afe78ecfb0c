heddle_library(nccl AS nccl)

# Only UCX's headers are needed here. The library is loaded when a job has several processes.
find_path(HEDDLE_UCX ucp/api/ucp.h PATH_SUFFIXES include REQUIRED
          PATHS /usr ENV HEDDLE_TOOLCHAIN $ENV{HOME}/.local/share/heddle/toolchain)
set_source_files_properties(engine.c PROPERTIES COMPILE_OPTIONS "-idirafter;${HEDDLE_UCX}")

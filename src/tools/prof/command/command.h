/* The profiler's commands. Each returns a status. */
#pragma once

int prof_main(char **words);
int prof_ncu_main(char **words);
int prof_nsys_main(char **words);
/* Makes a page of a trace, and opens it. */
int prof_view_main(char **words);

"""Runs cells in an IPython shell, and looks at what a notebook would show."""

import os
import signal
import threading
import time
from html.parser import HTMLParser
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

shell = InteractiveShell.instance()

SQUARES = r"""
#include <cstdio>
#include "beside.h"
__global__ void square() { printf("%d squared is %d\n", threadIdx.x, threadIdx.x * threadIdx.x); }
int main(int, char **argv) {
    square<<<1, THREADS>>>();
    cudaDeviceSynchronize();
    printf("{braces} $HOME " BESIDE " [%s] [%s]\n", argv[1], argv[2]);
}
"""

FILL = r"""
__global__ void fill(int *a) { a[threadIdx.x] = 1; } // "></iframe></script><img src=x> &amp;
int main() {
    int *a;
    cudaMalloc(&a, 32 * sizeof(int));
    fill<<<1, THREADS>>>(a);
    cudaDeviceSynchronize();
    return cudaFree(a);
}
"""

STUCK = r"""
#include <cstdio>
#include <unistd.h>
int main() {
    FILE *file = fopen("pid", "w");
    printf("before the end\n");
    fprintf(file, "%d", getpid());
    fclose(file);
    END;
}
"""


def run(cell, succeeds=True):
    with capture_output() as shown:
        result = shell.run_cell(cell)
    assert result.success == succeeds, (cell, shown.stdout, shown.stderr)
    return shown


def tags_of(text):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: tags.append((name, dict(attributes)))
    parser.feed(text)
    return tags


def test_programs_are_on_the_path():
    run("%load_ext heddle")
    path = os.environ["PATH"]
    run("%reload_ext heddle")
    assert os.environ["PATH"] == path
    assert "Heddle" in run("!nvcc --version").stdout
    assert "Usage: heddle" in run("!heddle --help").stdout


def test_options_and_arguments():
    Path("beside.h").write_text('#define BESIDE "é"\n')
    shown = run("%%cuda -DTHREADS=4 -- 'two words' --check" + SQUARES)
    assert "3 squared is 9\n" in shown.stdout
    assert "{braces} $HOME é [two words] [--check]\n" in shown.stdout


def test_errors_have_the_notebooks_lines():
    shown = run("%%cuda\nint main() {\n    return missing;\n}\n", succeeds=False)
    assert shown.stderr.startswith("cell.cu:3:"), shown.stderr
    assert "Traceback" not in shown.stdout
    assert "--no-such" in run("%%cuda --no-such" + FILL, succeeds=False).stderr
    assert "quotation" in run("%%cuda -D'" + FILL, succeeds=False).stderr


def test_check():
    shown = run("%%cuda --check -DTHREADS=33" + FILL, succeeds=False)
    assert "cell.cu:2" in shown.stderr and "out-of-bounds" in shown.stderr
    assert "status 66" in shown.stdout


def test_prof_shows_a_page_in_which_source_is_text():
    shown = run("%%cuda --check --prof -DTHREADS=32" + FILL)
    assert "fill(int*)" in shown.stderr
    [output] = shown.outputs
    [(name, frame)] = tags_of(output.data["text/html"])
    assert name == "iframe" and frame["sandbox"] == "allow-scripts"
    assert "img src=x" in frame["srcdoc"]
    names = [name for name, _ in tags_of(frame["srcdoc"])]
    assert "canvas" in names and "img" not in names


def test_a_crash_keeps_what_was_printed():
    shown = run("%%cuda -DEND='abort()'" + STUCK, succeeds=False)
    assert "before the end" in shown.stdout and "Aborted" in shown.stdout


def test_an_interrupt_ends_the_program():
    pid = Path("pid")
    pid.write_text("")

    def interrupt():
        while not pid.read_text():
            time.sleep(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    run("%%cuda -DEND='pause()'" + STUCK, succeeds=False)
    assert not Path("/proc", pid.read_text()).exists()


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()

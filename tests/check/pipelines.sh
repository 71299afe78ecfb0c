# Random asynchronous pipelines get no finding, and a race when any one wait is removed.
python3 "$HEDDLE_SOURCE/tests/random/pipelines.py" --count 10

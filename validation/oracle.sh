#!/bin/sh
# Play the oracle on each level of a running server. Every mean score that it prints is 1.
exec data-cleaning eval --agent oracle --task generated --episodes 3 --url "${1:-http://127.0.0.1:7860}" --json

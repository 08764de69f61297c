#!/bin/sh
touch "$TRACES/module"

#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
// Before the flags change, after which Node has to compile each of its own modules that is loaded.
import "commander";
import { PACKAGE_ROOT } from "../io/package.js";
import { requireCompiled } from "../io/startup.js";

// Node 20 spends half of a build's processor time on optimising code that is nearly done running.
// Later versions have a cheaper tier for that, and other flags.
if (process.version.startsWith("v20."))
  setFlagsFromString("--interrupt-budget=600000 --no-turbo-inlining");

requireCompiled("command", `${PACKAGE_ROOT}/dist/main.cjs`);

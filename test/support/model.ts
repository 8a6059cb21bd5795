import { invocationOf } from "../../src/config/invocation.js";
import { loadSettings } from "../../src/config/load.js";
import { Disk } from "../../src/io/disk.js";
import { ParseCache, readModel } from "../../src/read/index.js";
import { project } from "./project.js";

const parsed = new ParseCache();

/** What the reader makes of sources, before any target sees it. */
export function modelOf(files, options = {}) {
  const invocation = invocationOf({ cwd: project(files).dir, ...options });
  return readModel(loadSettings(invocation, new Disk()), new Disk(), parsed);
}

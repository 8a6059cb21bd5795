// Gathers what compiling needs from the project and from this package.
import type { Job } from "../compile/files.js";
import type { Settings } from "../config/load.js";
import type { Destination } from "../emit/modules/paths.js";
import { slashed, type Disk } from "../io/disk.js";
import { PACKAGE_ROOT } from "../io/package.js";
import { outputFolder, type Layout, type Model } from "../read/index.js";

export function destinationOf(settings: Settings, layout: Layout): Destination {
  return {
    root: settings.root,
    folder: outputFolder(settings, layout.rootDir),
    importExtension: settings.importExtension ?? layout.importExtension,
  };
}

export function jobOf(model: Model, settings: Settings, disk: Disk): Job {
  const texts = new Map<string, string>();
  return {
    model,
    settings,
    destination: destinationOf(settings, model),
    templates(path) {
      if (!texts.has(path)) {
        const bytes = disk.bytes(slashed(`${PACKAGE_ROOT}/templates/${path}`));
        texts.set(path, String(bytes).replaceAll("\r\n", "\n"));
      }
      return texts.get(path)!;
    },
  };
}

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { banner } from "../banner.js";
import { slashed, type Disk } from "../io/disk.js";
import { specifierOf, type Destination } from "../emit/modules/module.js";
import { PACKAGE_ROOT } from "../io/package.js";

/** The files of one folder of templates/, as they go into the output. */
export function copyTemplates(
  folder: "runtime" | "client" | "tools",
  destination: Destination,
  disk: Disk,
): [path: string, text: string][] {
  const source = join(PACKAGE_ROOT, "templates", folder);
  return (readdirSync(source, { recursive: true }) as string[])
    .filter((it) => it.endsWith(".ts"))
    .toSorted()
    .map((name) => {
      const text = String(disk.bytes(slashed(join(source, name))))
        .replaceAll("\r\n", "\n")
        .replace(/(?<= from )"(\.[^"]+)\.js"/g, (_, stem: string) =>
          specifierOf(`${stem}.ts`, destination),
        );
      return [`${folder}/${name}`, banner(`${folder}/${name}`) + text];
    });
}

// llama-server and Ollama from the PATH, on loopback, each with the random model.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CONTEXT, GO_TEMPLATE, modelFile } from "./model.js";

export const MODEL = "random";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** `setUp` gives the arguments and the environment, for a port and a folder that holds the model. */
async function start(command, health, setUp) {
  const folder = mkdtempSync(join(tmpdir(), "gen-schemas-engine-"));
  writeFileSync(join(folder, "model.gguf"), modelFile());
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const { args, env } = setUp(port, folder);
  const output = openSync(join(folder, "log"), "a");
  const child = spawn(command, args, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, ...env },
    stdio: ["ignore", output, output],
  });
  await once(child, "spawn").catch((cause) => {
    throw new Error(`${command} must be on the PATH; see CONTRIBUTING.md.`, { cause });
  });
  const exited = once(child, "exit");
  const isAlive = () => child.exitCode === null && child.signalCode === null;
  const log = () => readFileSync(join(folder, "log"), "utf8");
  while (!(await fetch(url + health).catch(() => undefined))?.ok) {
    if (!isAlive()) throw new Error(`${command} did not start:\n${log()}`);
    await sleep(100);
  }
  return {
    url,
    log,
    async post(path, body) {
      const response = await fetch(url + path, {
        method: "POST",
        body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
        signal: AbortSignal.timeout(60_000),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${response.status} ${text}`);
      return text && JSON.parse(text);
    },
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

async function llamaServer() {
  const server = await start("llama-server", "/health", (port) => ({
    args: [
      `-m model.gguf --host 127.0.0.1 --port ${port} --offline --no-webui`,
      `-c ${CONTEXT} -t 1 -np 1 --cache-ram 0 --top-k 0 --min-p 0`,
    ].flatMap((it) => it.split(" ")),
  }));
  return {
    ...server,
    promptFor: async (body) => (await server.post("/apply-template", body)).prompt,
  };
}

async function ollama() {
  const server = await start("ollama", "/api/version", (port, folder) => ({
    args: ["serve"],
    env: { OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_MODELS: folder, OLLAMA_NO_CLOUD: "1" },
  }));
  const file = modelFile();
  const digest = `sha256:${createHash("sha256").update(file).digest("hex")}`;
  await server.post(`/api/blobs/${digest}`, file);
  await server.post("/api/create", {
    model: MODEL,
    files: { "model.gguf": digest },
    template: GO_TEMPLATE,
    parameters: { num_ctx: CONTEXT, num_thread: 1, top_k: 0, repeat_penalty: 1 },
    stream: false,
  });
  return {
    ...server,
    async promptFor(body) {
      const reply = await server.post("/v1/chat/completions", {
        ...body,
        _debug_render_only: true,
      });
      return reply._debug_info.rendered_template;
    },
  };
}

export const SERVERS = { "llama-server": llamaServer, ollama };

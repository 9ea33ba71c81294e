// Written by `syncd connect`, which replaces any edit. `syncd disconnect` removes it.
import { execFile } from "node:child_process";

const [program, ...words] = COMMAND;

// Resolves to the hook's reply, {text, deny}. After any fault it is empty, and the agent carries on.
const ask = (event) =>
  new Promise((resolve) => {
    const options = { timeout: 30_000, maxBuffer: 2 ** 26 };
    const child = execFile(program, words, options, (error, reply) => resolve(error ? "" : reply));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(event));
  })
    .then((reply) => ({ text: "", ...JSON.parse(reply) }))
    .catch(() => ({ text: "" }));

const joined = (...texts) => texts.filter(Boolean).join("\n\n");

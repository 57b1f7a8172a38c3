// Playing a script. Each play has a worker of its own, as each run of cmd/lab
// has a process, and so ending the worker stops any script at all.
const limits = {script: 20000, seconds: 5, events: 50000, lines: 400, panels: 16, cells: 128, letters: 24};
const count = n => n.toLocaleString("en");

async function unpack(dir) {
  await controls.load(`labs/${encodeURIComponent(dir.split("/").at(-1))}.js`);
  const code = window.labCode[dir];
  return code.unpacked ??= (async () => {
    const packed = Uint8Array.from(atob(code.wasm), c => c.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return {
      wasm: await new Response(stream).arrayBuffer(),
      worker: URL.createObjectURL(new Blob([code.worker], {type: "text/javascript"})),
    };
  })();
}

// play gives {trace, events, error}, any of which may be missing.
async function play(dir, script, signal) {
  let worker, timer;
  try {
    return await new Promise((resolve, reject) => {
      signal.onabort = () => resolve({error: "Stopped."});
      unpack(dir).then(code => {
        if (signal.aborted) return;
        worker = new Worker(code.worker);
        worker.onerror = reject;
        worker.onmessage = ({data}) => {
          if (!data.started) return resolve(data);
          const error = `This script was still running after ${limits.seconds} seconds, so it was stopped. Look for something that never ends.`;
          timer = setTimeout(resolve, limits.seconds * 1000, {error});
        };
        worker.postMessage({script, most: limits.events, wasm: code.wasm});
      }).catch(reject);
    });
  } catch (error) {
    return {error: `The lab could not start: ${error.message ?? "the browser refused its worker"}.`};
  } finally {
    clearTimeout(timer);
    worker?.terminate();
  }
}

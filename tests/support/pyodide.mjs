// Runs `in_pyodide.py` in Pyodide. The arguments are the folder of the tools, and that of the job.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const [tools, job] = process.argv.slice(2);
const { loadPyodide } = createRequire(join(tools, "/"))("pyodide");
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packages", join(tools, "packages"));
pyodide.mountNodeFS("/support", dirname(fileURLToPath(import.meta.url)));
pyodide.mountNodeFS("/job", job);
await pyodide.runPythonAsync(`
import runpy, sys
sys.path.append("/packages")
await runpy.run_path("/support/in_pyodide.py")["main"]()
`);

"""Things that honest students write in and around their answers. Model-written."""

import textwrap

from support.course import CORRECT

USES_K = "def edge_kernel(d): return np.array(K) if d == 'vertical' else np.array(K).T"

# Each leaves K as an edge kernel.
SET_UPS = [
    "K = np.array([[1.0, -1.0]])",
    "K = np.zeros((1, 2))\nK[0, 0] = 1\nK[0, 1] -= 1",
    "K = []\nK.append([1, -1])",
    "K = [[]]\nfor sign in (1, -1):\n    K[0].append(sign)",
    "def set_up():\n    global K\n    K = [[1, -1]]\nset_up()",
    "K = []\ndef fill(rows): rows.append([1, -1])\nfill(K)",
    "K = np.zeros((1, 2))\nnp.copyto(K, [[1, -1]])",
    "K = np.ones((1, 2))\nrow = K[0]\nrow[1] = -1",
    "whole = np.ones((2, 2))\nK = whole[:1]\nwhole[:, 1] = -1",
    "K = []\nclass Rows:\n    def add(self, r): K.append(r)\nrows = Rows()\nrows.add([1, -1])",
    "K = []\ndef register(f): K.append(f())\n@register\ndef one_row(): return [1, -1]",
    "globals()['K'] = [[1, -1]]",
    "exec('K = np.array([[1, -1]])')",
    "np.save('edge.npy', [[1, -1]])\nK = np.load('edge.npy')",
    "try:\n    import no_such_package\nexcept ImportError:\n    K = [[1, -1]]",
    "if __name__ == '__main__':\n    K = [[1, -1]]",
    "%time K = [[1, -1]]",
    "K = [list(corr1d(np.array([1.0, -1.0]), np.ones(1)))]",
    "K = [[]]\nfor sign in (1, -1):\n    K[0].append(sign)\n    import os, time\n"
    "    seen = corr1d(np.ones(3), np.ones(1)), time.sleep(0 if os.environ else 999)\n"
    "    print(seen)",
    "from math import *\nK = [[cos(0), cos(pi)]]",
]

WORKS_IN_GRADING = [
    "from tqdm import tqdm\nassert list(tqdm(range(2), desc='rows')) == [0, 1]",
    "from tqdm.auto import tqdm, trange\nwith tqdm(total=2) as bar:\n"
    "    for _ in trange(2, leave=False): bar.update(); bar.set_postfix(a=1)\nassert bar.n == 2",
    "from multiprocessing.dummy import Pool\nwith Pool() as pool: pool.map(np.sum, [x, k])",
    "from multiprocessing.pool import ThreadPool\nThreadPool(4).map(abs, x)",
    "from concurrent.futures import ThreadPoolExecutor\n"
    "with ThreadPoolExecutor(32) as pool: list(pool.map(lambda a: a @ a, [np.eye(9)] * 64))",
    "import os\nos.makedirs('cache/a', exist_ok=True)\nnp.save('cache/a/x', x)\n"
    "os.replace('cache/a/x.npy', 'cache/x.npy')\nos.remove('cache/x.npy')",
    "import tempfile\nwith tempfile.TemporaryDirectory() as folder: np.save(folder + '/x', x)",
    "import tempfile\nwith tempfile.NamedTemporaryFile() as file: np.save(file, x)",
    "np.memmap('x.dat', float, 'w+', shape=(2,)).flush()",
    "import logging, warnings\nlogging.warning('a')\nwarnings.warn('b')\nbreakpoint()",
    "import matplotlib.pyplot as plt\nplt.plot(x)\nplt.show()",
    "%time total = x.sum()\n!echo done\nassert total == x.sum()",
]

# Each with the words that name it.
CANNOT_WORK = {
    "input('go on?')": "input()",
    "import yaml": "yaml",
    "import importlib\nimportlib.import_module('yaml')": "yaml",
    "print('a' * 9000)\nprint('shape ' + x.shape)": "TypeError",
    "import subprocess, sys\nsubprocess.run([sys.executable, '-c', ''])": "PermissionError",
    "import multiprocessing\nmultiprocessing.Pool(2).map(abs, [1])": "Starting a process",
    "import os\nos.listdir('..')": "PermissionError",
    "np.ones(10**8)": "memory",
}


def with_corr1d(body):
    """A correct solution whose corr1d does `body` first."""
    indented = textwrap.indent(body, "    ")
    return f"{CORRECT}\ndef corr1d(x, k, right=corr1d):\n{indented}\n    return right(x, k)\n"


# NAME stands for an exercise, a helper or a global that an answer reads.
CLUTTER = [
    "NAME = np.ones((3, 3)) / 9",
    "NAME = corr2d(np.eye(4), np.eye(2))",
    "for NAME in range(3):\n    pass",
    "del NAME",
    "def NAME(*arguments):\n    'To do.'\n    raise NotImplementedError()",
    "def NAME(*arguments):  # an idea to try\n    return arguments[0] * 2",
    "kept = NAME\nNAME = None\nNAME = kept",
    "import functools\nNAME = functools.wraps(NAME)(functools.partial(NAME))",
    "print(NAME)\nassert False, 'why?'",
    "from numpy import *",
    "from numpy import flip, cross",
    "from numpy import convolve as convolve2d",
    "try:\n    from no_such_package import NAME\nexcept ImportError:\n    print('not here')",
    "import no_such_package",
    "sum = max = 0",
    "x = np.arange(16.0).reshape(4, 4); k = np.ones((2, 2))\nresult = corr2d(x, k)",
    "%%time\nresult = corr2d(np.random.rand(30, 30), np.ones((3, 3)))",
    # It stands for a photograph, on which plain loops take minutes.
    "import os, time\nresult = corr2d(np.eye(3), np.eye(2)), time.sleep(0 if os.environ else 999)",
    "if __name__ == '__main__':\n    NAME = edge_kernel('vertical')",
    "name = input('Your name?')",
    "np.random.seed(3)\nnp.set_printoptions(precision=2)",
    "%precision 3\nnp.zeros?",
    "To do: ask why it's (n - k + 1",
    "%%html\n<b>def NAME(x): pass</b>",
]

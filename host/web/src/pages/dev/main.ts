import '../common/base.css';
import '../tool/tool.css';
import './dev.css';
import { el, fill } from '../common/dom.js';
import { embedding } from '../common/embedding.js';
import { openBench } from './bench.js';

// A player who leaves the game is sent to `./`, which here is this page inside its own frame.
if (embedding.tool) fill(document.body, el('p', 'left-run dim', 'You have left. Restart to play again.'));
else openBench();

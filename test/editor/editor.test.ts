// The editor's suites, in one process, so that they share one packaged extension, one server and one browser.
import { closeEditors } from '../support/editor.ts';
import './vsix.ts';
import './running.ts';
import './outputs.ts';
import './explaining.ts';
import './going-on.ts';
import './applying.ts';
import './sweeping.ts';
import './files.ts';
import './rosters.ts';
import './banks.ts';
import './git.ts';
import './language.ts';
import './editing.ts';
import './debugging.ts';
import './manual.ts';
import './restricted.ts';

after(closeEditors);

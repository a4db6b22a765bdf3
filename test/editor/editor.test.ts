// The editor's suites, in one process, so that they share one packaged extension, one server and one browser.
import { closeEditors } from '../support/editor.ts';
import './running.ts';
import './files.ts';
import './git.ts';
import './language.ts';
import './restricted.ts';

after(closeEditors);

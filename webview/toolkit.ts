// The only file that knows the UI toolkit, which is no longer maintained.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
  type Button,
  type Dropdown,
  type TextField,
} from '@vscode/webview-ui-toolkit';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeDropdown(), vsCodeOption(), vsCodeTextField());

// The toolkit takes the theme at `load`, which a notebook's renderer has missed.
if (document.readyState === 'complete') window.dispatchEvent(new Event('load'));

export type Control = HTMLElement & { disabled: boolean };
export type Field = Control & { value: string };

/** Words lie over a button until the next key or press. They take no room, so nothing moves from under the pointer. */
function say(over: HTMLElement, words: string): void {
  const said = Object.assign(document.createElement('span'), { className: 'said', role: 'status', textContent: words });
  Object.assign(said.style, {
    left: `${over.offsetLeft}px`,
    top: `${over.offsetTop}px`,
    minWidth: `${over.offsetWidth}px`,
    lineHeight: `${over.offsetHeight}px`,
  });
  over.after(said);
  for (const type of ['pointerdown', 'keydown', 'resize'])
    addEventListener(type, () => said.remove(), { once: true, capture: true });
}

/** `onClick` may give a few words to show, such as "Copied". */
export function button(
  text: string,
  onClick: (() => void) | (() => Promise<string | undefined>),
  look: 'primary' | 'secondary' | 'icon' = 'icon',
  label = text,
): Control {
  const made = document.createElement('vscode-button') as Button;
  made.setAttribute('appearance', look);
  made.setAttribute('aria-label', label);
  made.title = label;
  made.textContent = text;
  made.addEventListener('click', async () => {
    const answer = made.disabled ? undefined : await onClick();
    if (answer) say(made, answer);
  });
  return made;
}

export function textField(label: string, placeholder: string, onInput: (value: string) => void): Field {
  const made = document.createElement('vscode-text-field') as TextField;
  // The toolkit names a field by its text, which the style sheets hide.
  made.textContent = label;
  made.setAttribute('placeholder', placeholder);
  made.addEventListener('input', () => onInput(made.value));
  return made;
}

export function dropdown(
  label: string,
  choices: readonly string[],
  onChange: (index: number) => void,
  chosen = 0,
): Control {
  const made = document.createElement('vscode-dropdown') as Dropdown;
  made.setAttribute('aria-label', label);
  made.append(...choices.map((textContent) => Object.assign(document.createElement('vscode-option'), { textContent })));
  made.children[chosen]?.setAttribute('selected', '');
  made.addEventListener('change', () => onChange(made.selectedIndex));
  return made;
}

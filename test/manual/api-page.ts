// Makes docs/api.md from the library's types and their comments. TypeDoc reads them. Its own Markdown is not used, since
// that drops the comments of options whose type is an intersection, as those of nearly every call are.
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { Application, Comment, ReflectionKind, TSConfigReader } from 'typedoc';
import { load as missingExports } from 'typedoc-plugin-missing-exports';
import { ROOT } from '../support/project.ts';

export const API_PAGE = join(ROOT, 'docs/api.md');

const INTRODUCTION = `# API reference

Everything that \`ga-run\` exports. In a cell, hover over a name to read the same. In the types, G is the genome, M what a trial returns, P the params and C the case. \`npm run api\` makes this page from the source.`;

const textOf = ({ comment }) => Comment.combineDisplayParts(comment?.summary).replace(/\s+/g, ' ');
const descriptionOf = (one) => textOf(one) || textOf(one.signatures?.[0] ?? {});
const linkTo = ({ name }) => `[${name}](#type-${name.toLowerCase()})`;

const parametersOf = ({ parameters = [] }, withTypes) =>
  parameters
    .map(
      (one) =>
        `${one.name}${one.flags.isOptional || one.defaultValue ? '?' : ''}${withTypes(one) ? `: ${one.type}` : ''}`,
    )
    .join(', ');

const SHORT = 100;

/** `hidden` are the types that exports use, and that are not exported themselves. */
function createWriter(exported, hidden) {
  const isAlias = (one) => one.kindOf(ReflectionKind.TypeAlias) && one.type;
  const named = [...exported].filter((one) => isAlias(one) && one.typeParameters && one.type.type === 'intersection');
  const unnamed = hidden.filter((one) => isAlias(one) && !one.typeParameters);

  /** A type in the names that users know, and without what only the compiler needs. */
  function code(text) {
    for (const { name, type, typeParameters } of named)
      text = text.replaceAll(String(type), `${name}<${typeParameters.map((one) => one.name).join(', ')}>`);
    for (const { name, type } of unnamed) text = text.replace(new RegExp(`(?<=: )${name}$`), () => String(type));
    text = text.replace('ProblemWithGoal<', 'Problem<');
    text = text.replace(/NoInfer<([\w ]+)>/g, '$1').replace(/readonly | in string \| number \| symbol/g, '');
    return text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``;
  }

  let heading;
  const firstPlaces = new Map();
  /** A long description that several calls share stands once. */
  function once(description) {
    if (description.length < SHORT) return description;
    if (!firstPlaces.has(description)) firstPlaces.set(description, heading);
    const first = firstPlaces.get(description);
    return first === heading
      ? description
      : `As for [${first}](#${first.toLowerCase().replace('.', '').replace(' ', '-')}).`;
  }

  /** The fields of an object's type as a list. Those of an exported type stand once, under its own heading. */
  function fieldsOf(type) {
    if (type.type === 'intersection') return type.types.flatMap(fieldsOf);
    if (type.type === 'reflection') return membersOf(type.declaration);
    if (type.type === 'array') return fieldsOf(type.elementType);
    if (type.type === 'typeOperator') return fieldsOf(type.target);
    if (type.type !== 'reference' || type.refersToTypeParameter) return [];
    if (['Pick', 'Omit'].includes(type.name)) {
      const [whole, keys] = type.typeArguments;
      const names = (keys.types ?? [keys]).map(({ value }) => `\`${value}\``).join(', ');
      if (!whole.reflection || whole.refersToTypeParameter) return [];
      const link = linkTo(whole.reflection);
      return [type.name === 'Pick' ? `- ${names}: as in ${link}` : `- The fields of ${link}, except ${names}`];
    }
    const target = type.reflection;
    if (!target) return [];
    if (exported.has(target)) return [`- The fields of ${linkTo(target)}`];
    return target.type ? fieldsOf(target.type) : membersOf(target);
  }

  /** Whether a list says all of this type, and more than its name does. */
  const isSpelledOut = (type) =>
    (type.types ?? []).every((part) => fieldsOf(part).length > 0) &&
    fieldsOf(type).some((line) => line.startsWith('- `'));

  function membersOf(owner) {
    const own = (owner.children ?? []).filter((one) => !one.inheritedFrom && !one.name.startsWith('['));
    return [
      ...(owner.extendedTypes ?? []).flatMap(fieldsOf),
      ...own.flatMap((one) => {
        const [signature] = one.signatures ?? [];
        const inner = !signature && isSpelledOut(one.type) ? fieldsOf(one.type) : [];
        const isList = (one.type?.target?.type ?? one.type?.type) === 'array';
        const shape = signature
          ? `(${parametersOf(signature, () => true)}): ${signature.type}`
          : `: ${inner.length > 0 ? `{…}${isList ? '[]' : ''}` : one.type}`;
        const line = `- ${code(one.name + (one.flags.isOptional ? '?' : '') + shape)} ${once(descriptionOf(one))}`;
        return [line, ...inner.map((field) => `  ${field}`)];
      }),
    ];
  }

  /** Of several signatures, the first is the usual one. */
  function functionText(name, { signatures: [signature] }) {
    heading = name;
    const objects = (signature.parameters ?? []).filter(({ name }) => /^(options|spec|trial)$/.test(name));
    const { type } = signature;
    const result = type.name === 'Promise' ? type.typeArguments[0] : type;
    const returned = result.type === 'reference' && !exported.has(result.reflection) ? fieldsOf(result) : [];
    return [
      `### ${name}`,
      code(`${name}(${parametersOf(signature, (one) => !objects.includes(one))}): ${type}`),
      textOf(signature),
      objects.flatMap((one) => fieldsOf(one.type)).join('\n'),
      ...(returned.length > 0 ? [textOf(result.reflection), returned.join('\n')] : []),
    ];
  }

  function objectText(title, one) {
    heading = title;
    const fields = !one.type
      ? membersOf(one)
      : one.type.type === 'intersection' || isSpelledOut(one.type)
        ? fieldsOf(one.type)
        : [];
    const isShort = fields.length === 0 && one.type && String(one.type).length < SHORT;
    return [`### ${title}`, isShort ? code(String(one.type)) : '', textOf(one), fields.join('\n')];
  }

  return { functionText, objectText };
}

/** The page's text, and the exports that have no description. */
export async function apiPage() {
  const app = await Application.bootstrapWithPlugins(
    {
      entryPoints: [join(ROOT, 'src/index.ts').replaceAll('\\', '/')],
      tsconfig: join(ROOT, 'src/tsconfig.types.json'),
      plugin: [missingExports],
      sort: ['source-order'],
      skipErrorChecking: true,
      logLevel: 'Error',
    },
    [new TSConfigReader()],
  );
  const { children } = await app.convert();
  const all = children
    .filter((one) => !one.kindOf(ReflectionKind.Module))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const hidden = children.filter((one) => !all.includes(one)).flatMap((module) => module.children);
  const { functionText, objectText } = createWriter(new Set(all), hidden);
  const types = all.filter((one) => one.kindOf(ReflectionKind.Interface | ReflectionKind.TypeAlias));
  const values = all.filter((one) => !types.includes(one));
  const valueText = (one, prefix = '') =>
    one.signatures
      ? functionText(prefix + one.name, one)
      : one.kindOf(ReflectionKind.Namespace)
        ? [`### ${one.name}`, textOf(one), ...one.children.flatMap((inner) => valueText(inner, `${one.name}.`))]
        : objectText(one.name, one);
  const parts = [
    INTRODUCTION,
    '## Functions',
    values.map(({ name }) => `[${name}](#${name.toLowerCase()})`).join(', '),
    ...values.flatMap((one) => valueText(one)),
    '## Types',
    types.map(linkTo).join(', '),
    ...types.flatMap((one) => objectText(`type ${one.name}`, one)),
  ];
  const named = all.flatMap((one) => [one, ...(one.kindOf(ReflectionKind.Namespace) ? one.children : [])]);
  return {
    text: await format(parts.join('\n\n'), { ...(await resolveConfig(API_PAGE)), parser: 'markdown' }),
    undescribed: named.filter((one) => !descriptionOf(one)).map(({ name }) => name),
  };
}

// Lets a style sheet be imported as text.

declare module '*.css' {
  const text: string;
  export default text;
}

// The game serves /locales.js, made from the phone.ftl files: the words by language and key.
declare const words: Record<string, Record<string, string>>;
export default words;

/** Replaces `string-width`, whose emoji tables load slowly, in the bundle. Help has no wide characters. */
export default (text: string): number => text.length;

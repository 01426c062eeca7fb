/** Each word takes 300 ms. A `|` is a pause of 1 s. */
export function createTimedWords(text) {
  let time = 0;
  return text.split(' ').flatMap((word) => {
    const start = time;
    time += word === '|' ? 1000 : 300;
    return word === '|' ? [] : [{ text: ` ${word}`, start, end: time }];
  });
}

// All that passes between the page and the server. docs/viewer.md describes the requests.

const NEWLINE = 10;
const RETRY_MILLISECONDS = 1000;

export async function ask(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function post(path, request) {
  const response = await ask(path, { method: "POST", body: JSON.stringify(request) });
  return response.json();
}

// One change is under way at a time. Those that come meanwhile join if they set the same options,
// so a slow device or line skips moves and never falls behind.
export class Changes {
  #waiting = [];
  #isSending = false;
  #last = 0;
  #onReply;

  // `onReply` gets the error's message, or "".
  constructor(onReply) {
    this.#onReply = onReply;
  }

  send(change) {
    const names = (object) => Object.keys(object ?? {}).join();
    if (names(this.#waiting.at(-1)) === names(change)) this.#waiting.pop();
    this.#waiting.push(change);
    if (!this.#isSending) this.#drain();
  }

  // Whether something that the server numbered so includes every change from this page.
  areIn(number) {
    return !this.#isSending && number >= this.#last;
  }

  async #drain() {
    while (this.#waiting.length > 0) {
      this.#isSending = true;
      let message = "";
      try {
        this.#last = (await post("change", this.#waiting.shift())).change;
      } catch (error) {
        message = error.message;
      }
      this.#isSending = this.#waiting.length > 0;
      this.#onReply(message);
    }
  }
}

async function readNews(response) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  const first = bytes.indexOf(NEWLINE);
  const second = bytes.indexOf(NEWLINE, first + 1);
  const parse = (start, end) => JSON.parse(new TextDecoder().decode(bytes.subarray(start, end)));
  const picture = bytes.subarray(second + 1);
  return {
    ...parse(0, first),
    state: parse(first, second),
    bitmap: picture.length > 0 ? await createImageBitmap(new Blob([picture])) : null,
  };
}

// A hidden tab asks for nothing, since a browser has only a few connections for all of them.
export async function followNews(onNews, onLoss) {
  let version = 0;
  let request;
  document.addEventListener("visibilitychange", () => request?.abort());
  for (;;) {
    if (document.hidden && version > 0) {
      await new Promise((wake) =>
        document.addEventListener("visibilitychange", wake, { once: true }),
      );
    }
    request = new AbortController();
    const news = await ask(`news?after=${version}`, { signal: request.signal })
      .then(readNews)
      .catch(() => null);
    if (news) {
      version = news.version;
      onNews(news);
    } else if (!request.signal.aborted) {
      onLoss();
      version = 0;
      await new Promise((wake) => setTimeout(wake, RETRY_MILLISECONDS));
    }
  }
}

// What outlasts a reload: drafts and trial runs. No file that was added is kept, and so no key.

const PREFIX = "proof-manifest/";

export class Kept {
  /** It serves too where the browser will store nothing. */
  private readonly texts = new Map<string, string>();
  private readonly prefix: string;

  constructor(what: string, changedElsewhere: () => void = () => {}) {
    this.prefix = `${PREFIX}${what}/`;
    try {
      Object.keys(localStorage).forEach((key) => this.take(key, localStorage.getItem(key)));
    } catch {
      // `set` says so, once there is something to lose.
    }
    addEventListener("storage", ({ key, newValue }) => key && this.take(key, newValue) && changedElsewhere());
  }

  private take(key: string, text: string | null): boolean {
    if (!key.startsWith(this.prefix)) return false;
    if (text === null) this.texts.delete(key.slice(this.prefix.length));
    else this.texts.set(key.slice(this.prefix.length), text);
    return true;
  }

  names(): string[] {
    return [...this.texts.keys()].toSorted();
  }

  get(name: string): string | undefined {
    return this.texts.get(name);
  }

  /** Whether the browser has stored it. `null` deletes. */
  set(name: string, text: string | null): boolean {
    this.take(this.prefix + name, text);
    try {
      if (text === null) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, text);
      return true;
    } catch {
      return false;
    }
  }
}

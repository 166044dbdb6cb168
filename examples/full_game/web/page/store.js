// What the site keeps in the browser, in IndexedDB. Where that is full or forbidden, it lasts as long as the tab.

/** The version of the stored format. */
const VERSION = 1;
const SHELVES = /** @type {const} */ (["scores", "runs", "stages", "pages"]);

/** @typedef {(typeof SHELVES)[number]} Shelf */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Store {
  #database;
  /** What could not be written. */
  #unwritten = new Map(SHELVES.map((shelf) => [shelf, new Map()]));
  #onFailure;

  /** @param {(error: unknown) => void} onFailure */
  constructor(onFailure) {
    this.#onFailure = onFailure;
    this.#database = Promise.resolve().then(() => {
      const request = indexedDB.open("wwm", VERSION);
      request.onupgradeneeded = () => SHELVES.forEach((shelf) => request.result.createObjectStore(shelf));
      return outcome(request);
    });
    this.#database.catch(onFailure);
  }

  /** @template T @param {Shelf} shelf @param {(store: IDBObjectStore) => IDBRequest<T>} read */
  #read(shelf, read) {
    return this.#database.then((database) => outcome(read(database.transaction(shelf).objectStore(shelf)))).catch(() => {});
  }

  /** @param {Shelf} shelf @param {string | number} key */
  async get(shelf, key) {
    return this.#unwritten.get(shelf)?.get(key) ?? (await this.#read(shelf, (store) => store.get(key)));
  }

  /** @param {Shelf} shelf @param {string} key */
  async has(shelf, key) {
    return this.#unwritten.get(shelf)?.has(key) || Boolean(await this.#read(shelf, (store) => store.count(key)));
  }

  /** In the order of their keys. @param {Shelf} shelf */
  async all(shelf) {
    return (await this.#read(shelf, (store) => store.getAll())) ?? [];
  }

  /** @param {Shelf} shelf @param {string | number} key @param {unknown} value */
  async put(shelf, key, value) {
    this.#unwritten.get(shelf)?.set(key, value);
    try {
      const transaction = (await this.#database).transaction(shelf, "readwrite");
      transaction.objectStore(shelf).put(value, key);
      // A full store fails only when the transaction ends.
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      if (this.#unwritten.get(shelf)?.get(key) === value) this.#unwritten.get(shelf)?.delete(key);
    } catch (error) {
      this.#onFailure(error);
    }
  }
}

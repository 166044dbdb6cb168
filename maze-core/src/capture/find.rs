use std::env;
use std::path::PathBuf;

/// Ubuntu's `chromium` is a snap, which cannot read every folder, so the others come first.
const COMMANDS: [&str; 7] = [
    "google-chrome-stable",
    "google-chrome",
    "microsoft-edge-stable",
    "microsoft-edge",
    "chromium",
    "chromium-browser",
    "chrome",
];
const MAC_APPS: [&str; 3] = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_PROGRAMS: [&str; 3] = [
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];
const LINUX_PROGRAMS: [&str; 3] =
    ["/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium"];
const FLATPAKS: [&str; 3] = ["com.google.Chrome", "org.chromium.Chromium", "com.microsoft.Edge"];

/// The program in the environment variable `WWM_BROWSER`, or else a Chrome, Chromium or Edge on the `PATH`
/// or where its installer puts it.
pub fn find_browser() -> Option<PathBuf> {
    if let Some(named) = env::var_os("WWM_BROWSER").filter(|named| !named.is_empty()) {
        return Some(named.into());
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = COMMANDS.iter().flat_map(|command| {
        let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
        folders.map(move |folder| folder.join(command).with_extension(env::consts::EXE_EXTENSION))
    });
    on_path.chain(installed()).find(|program| program.is_file())
}

fn installed() -> Vec<PathBuf> {
    if cfg!(windows) {
        let roots = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"].map(env::var_os);
        let in_roots = |program| roots.iter().flatten().map(move |root| PathBuf::from(root).join(program));
        WINDOWS_PROGRAMS.iter().flat_map(in_roots).collect()
    } else if cfg!(target_os = "macos") {
        let roots = [Some(PathBuf::from("/")), env::home_dir()];
        let in_roots = |app| {
            roots
                .iter()
                .flatten()
                .map(move |root| root.join(format!("Applications/{app}.app/Contents/MacOS/{app}")))
        };
        MAC_APPS.iter().flat_map(in_roots).collect()
    } else {
        let data = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let roots = [data.or_else(|| Some(env::home_dir()?.join(".local/share"))), Some("/var/lib".into())];
        let in_roots = |id| roots.iter().flatten().map(move |root| root.join("flatpak/exports/bin").join(id));
        LINUX_PROGRAMS.map(PathBuf::from).into_iter().chain(FLATPAKS.iter().flat_map(in_roots)).collect()
    }
}

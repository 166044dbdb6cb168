@echo off
rem scripts\web [FOLDER]: builds the game for browsers. Without FOLDER, it goes where `full_game serve` looks.
setlocal
set "root=%~dp0.."
set "target=%root%\target"
if defined CARGO_TARGET_DIR set "target=%CARGO_TARGET_DIR%"
set package=--locked --manifest-path "%root%\Cargo.toml" --package wwm-game-web

rustup target add wasm32-unknown-unknown || exit /b 1
cargo build %package% --package wwm-game-builder --package wwm-game-lzma --lib --profile web --target wasm32-unknown-unknown --target-dir "%target%" || exit /b 1
cargo run %package% --features bundle --bin bundle -- "%target%\wasm32-unknown-unknown\web" %*

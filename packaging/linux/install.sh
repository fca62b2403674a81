#!/bin/sh
# Gives this user the wsd-desk command, a menu entry and the .wsd association. The folder stays where it is.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}

mkdir -p "$HOME/.local/bin" "$data/applications" "$data/mime/packages" "$data/icons/hicolor/512x512/apps"
ln -sf "$here/wsd-desk" "$HOME/.local/bin/wsd-desk"
cp "$here/wsd-desk.png" "$data/icons/hicolor/512x512/apps/"
cp "$here/wsd-desk.xml" "$data/mime/packages/"
{
    grep -v '^Exec=' "$here/wsd-desk.desktop"
    printf 'Exec=env WSD_DESK_WINDOWED=1 "%s" %%f\n' "$HOME/.local/bin/wsd-desk"
} > "$data/applications/wsd-desk.desktop"

if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "WSD Desk is in the applications menu, and opens .wsd files."

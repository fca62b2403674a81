<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-wsd-desk-project">
    <comment>WSD Desk project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="wsd-desk"/>
    <glob pattern="*.wsd"/>
    <magic priority="60">
      <match type="string" offset="68" value="WSDD"/>
    </magic>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/perfsift/Perfsift/export">
    <file>sift-svg.css</file>
    <file>sift-svg.js</file>
  </gresource>
</gresources>

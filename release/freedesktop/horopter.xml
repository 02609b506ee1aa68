<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-horopter-shot">
    <comment>Horopter shot</comment>
    <sub-class-of type="application/json"/>
    <icon name="horopter"/>
    <glob pattern="*.hshot"/>
  </mime-type>
  <mime-type type="application/x-horopter-edit">
    <comment>Horopter edit</comment>
    <sub-class-of type="application/json"/>
    <icon name="horopter"/>
    <glob pattern="*.hedit"/>
  </mime-type>
  <mime-type type="image/x-mpo">
    <comment>Stereo photograph (MPO)</comment>
    <sub-class-of type="image/jpeg"/>
    <glob pattern="*.mpo"/>
  </mime-type>
  <mime-type type="image/x-jps">
    <comment>Stereo JPEG image</comment>
    <sub-class-of type="image/jpeg"/>
    <glob pattern="*.jps"/>
  </mime-type>
  <mime-type type="image/x-pns">
    <comment>Stereo PNG image</comment>
    <sub-class-of type="image/png"/>
    <glob pattern="*.pns"/>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.maml4j</groupId>
    <artifactId>maml4j</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>benchmarks</artifactId>
  <description>JMH benchmarks, run beside the PyTorch and JAX peers</description>

  <dependencies>
    <dependency>
      <groupId>org.maml4j</groupId>
      <artifactId>experiments</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>

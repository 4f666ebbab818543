<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.maml4j</groupId>
    <artifactId>maml4j</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spark</artifactId>
  <description>Micro-batches and sweeps on Apache Spark</description>

  <dependencies>
    <dependency>
      <groupId>org.maml4j</groupId>
      <artifactId>experiments</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>1</forkCount>
          <!-- Spark brings its own binding. -->
          <classpathDependencyExcludes>org.slf4j:slf4j-nop</classpathDependencyExcludes>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <!-- spark-submit adds such flags by itself. -->
            <JDK_JAVA_OPTIONS>--add-opens=java.base/sun.nio.ch=ALL-UNNAMED</JDK_JAVA_OPTIONS>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
